// What it takes for a new file to be renamed into the place of an older one. dgc writes its own outputs with it too.
#pragma once

#include <stdio.h>

#include "base/arena.h"

// The path without its folders.
const char *dg_file_name(const char *path);

// Where a chain of links ends, even if nothing is there yet: renaming onto a link would replace the link. Returns NULL
// and sets errno if it has no end.
const char *dg_follow_links(dg_arena *arena, const char *path);

// Creates a file that does not exist yet, with the owner, group, mode and access list of the file `model`. At no time
// is it open to more users than that is. Without a model, the umask decides. Returns NULL and sets errno on failure.
FILE *dg_create_like(const char *path, const char *model);
