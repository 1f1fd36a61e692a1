#include "image/places.h"

#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"
#include "base/users.h"

enum { RANK_CHOSEN, RANK_MACHINE, RANK_HOME };

static const struct {
	const char *variable, *name;
} kinds[] = {
	[PLACE_OF_IMAGES] = { "SPUR_IMAGE_DIR", "images" },
	[PLACE_OF_CONTAINERS] = { "SPUR_CONTAINER_DIR", "containers" },
};

bool place_of_home(struct path *home)
{
	SCOPED(user) user = { 0 };
	const char *path = getenv("HOME") ?: "";
	struct error ignored;

	if ((!*path || (access(path, R_OK) < 0 && errno == EACCES)) &&
	    user_by_id(&user, geteuid(), &ignored) == 0)
		path = user.home;
	*home = path_of("%s", text_or(path, ""));
	return *home->text == '/';
}

static bool place_of_variable(const char *name, struct path *folder)
{
	const char *path = getenv(name) ?: "";
	struct path here;

	if (!*path || (*path != '/' && !getcwd(here.text, sizeof(here.text))))
		return false;
	*folder = *path == '/' ? path_of("%s", path) : path_of("%s/%s", here.text, path);
	return true;
}

bool place_at(enum place_kind kind, int rank, struct path *folder)
{
	struct path home;

	if (rank == RANK_CHOSEN)
		return place_of_variable(kinds[kind].variable, folder);
	if (rank == RANK_HOME && !place_of_home(&home))
		return false;
	*folder = rank == RANK_HOME ? path_of("%s/.spur/%s", home.text, kinds[kind].name) :
				      path_of("/var/spool/spur/%s", kinds[kind].name);
	return true;
}

int places_list_variables(struct strings *variables)
{
	struct path folder;

	ARRAY_FOREACH (kind, kinds)
		if (place_of_variable(kind->variable, &folder) &&
		    strings_add(variables, PATH("%s=%s", kind->variable, folder.text)) < 0)
			return -1;
	return place_of_home(&folder) ? strings_add(variables, PATH("HOME=%s", folder.text)) : 0;
}

int place_choose(enum place_kind kind, struct path *folder, struct error *err)
{
	for (int rank = 0; rank < PLACE_COUNT; rank++)
		if (place_at(kind, rank, folder) &&
		    (rank == RANK_MACHINE || file_make_folders(folder->text, 0777) == 0) &&
		    access(PATH("%s/", folder->text), W_OK | X_OK) == 0)
			return 0;
	return error_set(err, EACCES,
			 "none of $%s, /var/spool/spur/%s and ~/.spur/%s is a folder that user %u "
			 "can write to",
			 kinds[kind].variable, kinds[kind].name, kinds[kind].name, geteuid());
}
