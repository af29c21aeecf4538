// The user's own words inside XML.
#pragma once

#include "output/whole_file.h"

// Whether XML can hold it: UTF-8 without control characters.
bool dg_is_xml_text(const char *text);

// Prints ` name="value"`.
void dg_print_attribute(dg_writer *writer, const char *name, const char *value);
