/* Draws a desk, to fit whatever size the terminal has. Colour never says what the text does not. */
#pragma once
#include "top/desk.h"

/* False if $TERM names no terminal that can place its cursor. */
bool screen_open(void);
void screen_close(void);

void screen_draw(struct desk *desk);
