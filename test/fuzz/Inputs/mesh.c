// Any bytes are either a mesh, or refused with a sentence that names the file. No count in a file may cost memory that
// the file's size does not justify.
#include <dg.h>
#include <string.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
  const char *path = as_file(bytes, count);
  dg_mesh *mesh;
  const dg_status status = dg_mesh_read(path, &mesh);
  if (status == DG_OK)
    REQUIRE(dg_mesh_element_count(mesh) > 0);
  else
    REQUIRE(!mesh && status != DG_ERROR_MEMORY && strstr(dg_error(), path));
  dg_mesh_destroy(mesh);
  return 0;
}
