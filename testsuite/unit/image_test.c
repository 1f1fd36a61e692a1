/* The rules of containers: their text, their mounts, their environment, and the names of images. */
#include "base/text.h"
#include "image/reference.h"
#include "model/container.h"
#include "property.h"

#define BLOCK(literal) ((struct span){ literal, sizeof(literal) })

static void texts_are_read_or_refused(void **state)
{
	static const struct {
		const char *text;
		int code;
	} cases[] = {
		{ "image=a,mount=/a,mount=/a:/b:rw,mount=/a:/b:ro,env=A=,readonly" },
		{ "name=a-1.b_c,mount_home,remap_root" },
		{ "workdir=/a,env=A=b\\,c" },
		{ "/an/oci/bundle", ESLURM_NOT_SUPPORTED },
		{ "image", ESLURM_NOT_SUPPORTED },
		{ "image=a,readonly=no", ESLURM_NOT_SUPPORTED },
		{ "image=", EINVAL },
		{ "name=..", EINVAL },
		{ "name=a/b", EINVAL },
		{ "readonly", EINVAL },
		{ "image=a,workdir=b", EINVAL },
		{ "image=a,env==b", EINVAL },
		{ "image=a,mount=", EINVAL },
		{ "image=a,mount=/a:", EINVAL },
		{ "image=a,mount=/a://", EINVAL },
		{ "image=a,mount=/a:/b:ro:ro", EINVAL },
	};

	ARRAY_FOREACH (row, cases) {
		SCOPED(container) container = container_unset();
		struct error err = { 0 };

		if (container_parse(&container, row->text, &err) != -!!row->code ||
		    err.code != row->code)
			fail_msg("\"%s\": error %d: %s", row->text, err.code, err.text);
	}
}

static void assert_survives_text(const struct container *container)
{
	SCOPED(container) copy = container_unset();
	SCOPED(buffer) text = { 0 };
	struct error err;

	container_put(&text, container);
	if (container_parse(&copy, buffer_text(&text), &err) < 0)
		fail_msg("\"%s\": %s", text.data, err.text);

	struct digest before = record_digest(&container_record, container);
	struct digest after = record_digest(&container_record, &copy);

	if (!digest_equal(&before, &after))
		fail_msg("\"%s\" was changed", text.data);
}

static void any_value_stays_a_value(void **state)
{
	static const char *const pieces[] = {
		",", "\\", "=", "a", "\n", "readonly", ",mount=/:/x"
	};

	ROUNDS_FOREACH (round, 2000) {
		SCOPED(buffer) value = { 0 };

		buffer_puts(&value, "/A=");
		PUT_RANDOM_PIECES(&value, pieces, 6);
		assert_survives_text(&(struct container){ .image = value.data,
							  .entrypoint = value.data,
							  .env = { &value.data, 1 },
							  .remap_root = round % 2 });
	}
}

static void what_is_accepted_is_written_back(void **state)
{
	static const char *const pieces[] = { "image=a",   ",mount=/", ",env=", ",name=",
					      ",readonly", "a",	       "=",	":/",
					      ":ro",	   "\\",       "," };
	unsigned accepted = 0;

	ROUNDS_FOREACH (round, 20000) {
		SCOPED(container) container = container_unset();
		SCOPED(buffer) text = { 0 };
		struct error err;

		PUT_RANDOM_PIECES(&text, pieces, 8);
		if (container_parse(&container, buffer_text(&text), &err) == 0 && ++accepted)
			assert_survives_text(&container);
	}
	assert_true(accepted > 1000);
}

static void put_layered(struct buffer *out, const struct container_layers *layers)
{
	SCOPED(strings) variables = { 0 };

	container_layer_environment(&variables, layers);
	VEC_FOREACH (variable, &variables)
		buffer_printf(out, "%s ", *variable);
}

static void later_layers_win(void **state)
{
	struct container_layers layers = {
		BLOCK("A=1\0AB=1\0C=1\0D=1\0E=1\0PATH=/i\0LD_LIBRARY_PATH=/i\0junk"),
		BLOCK("AB=2\0C=2\0D=2\0E=2\0PATH=/j\0LD_LIBRARY_PATH="),
		{ &(struct strings){ (char *[]){ "C=3", "D=3", "E=3" }, 3 },
		  &(struct strings){ (char *[]){ "D=4", "E=4" }, 2 } },
		BLOCK("E=5"),
	};

	ASSERT_PUTS("A=1 AB=2 C=3 D=4 E=5 PATH=/i:/j LD_LIBRARY_PATH=/i ", put_layered, &layers);
	layers.from_inside = true;
	ASSERT_PUTS("A=1 AB=2 C=2 D=4 E=5 PATH=/j LD_LIBRARY_PATH= ", put_layered, &layers);
}

static void references_name_files(void **state)
{
	static const char *const cases[][2] = {
		{ "busybox", "busybox.sqsh" },
		{ "docker://busybox:latest", "busybox.sqsh" },
		{ "busybox.sqsh", "busybox.sqsh" },
		{ "ubuntu:22.04", "ubuntu:22.04.sqsh" },
		{ "host:5000/a/b@sha256:12", "host:5000+a+b@sha256:12.sqsh" },
		{ "dockerd://app:v1", "app:v1.sqsh" },
		{ "podman://app", "app.sqsh" },
		{ "/a/app.tar.gz", "app.sqsh" },
		{ "oci:/a/layout/:v1", "layout:v1.sqsh" },
		{ "docker-archive:all.tar:team/app:v1", "team+app:v1.sqsh" },
		{ "" },
		{ "docker://" },
		{ "https://host/app" },
		{ "-app" },
		{ "a b" },
	};

	ARRAY_FOREACH (row, cases) {
		struct path file = { "" };
		struct error err;

		if (image_file_name((*row)[0], &file, &err) != -!(*row)[1] ||
		    !text_equal(file.text, (*row)[1]))
			fail_msg("\"%s\" is \"%s\"", (*row)[0], file.text);
	}
}

static void no_name_leaves_its_folder(void **state)
{
	static const char *const pieces[] = { "a",    "/",	 "..", ":", ".tar", "docker://",
					      "oci:", ":latest", "\n", "@", ".sqsh" };

	ROUNDS_FOREACH (round, 20000) {
		SCOPED(buffer) text = { 0 };
		struct path file, name;
		struct error err;

		PUT_RANDOM_PIECES(&text, pieces, 7);
		if (image_file_name(buffer_text(&text), &file, &err) == 0 &&
		    (strpbrk(file.text, "/\n") || *file.text == '.' ||
		     !image_name_of_file(file.text, &name)))
			fail_msg("\"%s\" is \"%s\"", text.data, file.text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(texts_are_read_or_refused),
		cmocka_unit_test(any_value_stays_a_value),
		cmocka_unit_test(what_is_accepted_is_written_back),
		cmocka_unit_test(later_layers_win),
		cmocka_unit_test(references_name_files),
		cmocka_unit_test(no_name_leaves_its_folder),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
