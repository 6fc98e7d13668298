// Normalises text with utf8proc, and measures its width.
#include <utf8proc.h>

#include "program.h"

static utf8proc_uint8_t text[1 << 14], *folded;

STAGE void JoinWords(void) {
  PLANT();
  char* end = (char*)text;
  for (unsigned i = 0; i < 600; ++i) end += sprintf(end, "%s ", Word(i));
}

STAGE void FoldCase(void) {
  PLANT();
  folded = utf8proc_NFKC_Casefold(text);
  if (folded == NULL) abort();
}

STAGE void MeasureWidth(void) {
  PLANT();
  utf8proc_int32_t code;
  for (const utf8proc_uint8_t* at = folded; *at != 0;) {
    at += utf8proc_iterate(at, -1, &code);
    sink += utf8proc_charwidth(code);
  }
}

static void Work(void) {
  JoinWords();
  FoldCase();
  MeasureWidth();
  free(folded);
}
