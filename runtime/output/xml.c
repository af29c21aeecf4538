#include "output/xml.h"

// Steps over one character, and returns its code point or, if it is malformed, 0.
static uint32_t decode(const unsigned char **text) {
  static const uint32_t least[] = {0, 0x80, 0x800, 0x10000}; // by the number of bytes that follow the first
  const unsigned first = *(*text)++;
  if (first < 0x80) return first;
  if (first < 0xc0 || first >= 0xf8) return 0;
  const int following = first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
  uint32_t code = first & 0x3f >> following;
  for (int i = 0; i < following; i++) {
    if ((**text & 0xc0) != 0x80) return 0;
    code = code << 6 | (*(*text)++ & 0x3f);
  }
  return code < least[following] ? 0 : code;
}

bool dg_is_xml_text(const char *text) {
  for (const unsigned char *at = (const unsigned char *)text; *at;) {
    const uint32_t code = decode(&at); // XML 1.0, section 2.2
    if (code < ' ' || (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff || code > 0x10ffff)
      return false;
  }
  return true;
}

void dg_print_attribute(dg_writer *writer, const char *name, const char *value) {
  dg_print(writer, " %s=\"", name);
  for (; *value; value++) {
    switch (*value) {
    case '&': dg_print(writer, "&amp;"); break;
    case '<': dg_print(writer, "&lt;"); break;
    case '>': dg_print(writer, "&gt;"); break;
    case '"': dg_print(writer, "&quot;"); break;
    default: dg_put(writer, value, 1);
    }
  }
  dg_print(writer, "\"");
}

void dg_print_vtk_head(dg_writer *writer, const char *type, const double *time) {
  dg_print(writer,
           "<?xml version=\"1.0\"?>\n"
           "<VTKFile type=\"%s\" version=\"1.0\" byte_order=\"%s\" header_type=\"UInt64\">\n"
           "<%s>\n",
           type, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "LittleEndian" : "BigEndian", type);
  if (time)
    dg_print(
        writer,
        "<FieldData>\n"
        "  <DataArray Name=\"TimeValue\" type=\"Float64\" NumberOfTuples=\"1\" format=\"ascii\">%.17g</DataArray>\n"
        "</FieldData>\n",
        *time);
}
