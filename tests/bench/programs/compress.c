// Compresses a log with zlib, and unpacks it again.
#include <zlib.h>

#include "program.h"

static unsigned char text[1 << 16], packed[1 << 16], unpacked[1 << 16];
static uLong text_size, packed_size, unpacked_size;

STAGE void WriteLog(void) {
  PLANT();
  text_size = 0;
  for (unsigned i = 0; i < 800; ++i) {
    text_size += sprintf((char*)text + text_size, "%u %s %s\n", i * 37, Word(i),
                         Word(i * i));
  }
}

STAGE void Pack(void) {
  PLANT();
  packed_size = sizeof packed;
  if (compress(packed, &packed_size, text, text_size) != Z_OK) abort();
}

STAGE void Unpack(void) {
  PLANT();
  unpacked_size = sizeof unpacked;
  if (uncompress(unpacked, &unpacked_size, packed, packed_size) != Z_OK ||
      memcmp(text, unpacked, text_size) != 0) {
    abort();
  }
}

static void Work(void) {
  WriteLog();
  Pack();
  Unpack();
}
