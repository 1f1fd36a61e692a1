/* Where the rest of this installation is, found from the library's own place on disk. */
#pragma once

/* The caller frees the result, an absolute path. NULL if it cannot be found. */
char *install_plugin_folder(void);
char *install_daemon_path(const char *name);
/* This one has no link and no ".." in it. */
char *install_command_path(const char *name);
