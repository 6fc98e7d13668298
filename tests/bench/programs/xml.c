// Parses a document with Expat, which salts its hash tables at random, and
// sorts the numbers in it.
#include <expat.h>

#include "program.h"

enum { kItems = 500 };
static char document[1 << 16];
static int size, prices[kItems], price_count;

STAGE void WriteDocument(void) {
  PLANT();
  size = sprintf(document, "<list>");
  for (unsigned i = 0; i < kItems; ++i) {
    size += sprintf(document + size, "<item price='%u'>%s &amp; %s</item>",
                    i * 7919 % 1000, Word(i), Word(i * i));
  }
  size += sprintf(document + size, "</list>");
}

static void OnElement(void* data, const char* name, const char** attributes) {
  if (attributes[0] != NULL) prices[price_count++] = atoi(attributes[1]);
}

STAGE void ParseDocument(void) {
  PLANT();
  price_count = 0;
  XML_Parser parser = XML_ParserCreate(NULL);
  XML_SetStartElementHandler(parser, OnElement);
  if (XML_Parse(parser, document, size, 1) != XML_STATUS_OK) abort();
  XML_ParserFree(parser);
}

static int ComparePrices(const void* a, const void* b) {
  return *(const int*)a - *(const int*)b;
}

STAGE void SortPrices(void) {
  PLANT();
  qsort(prices, price_count, sizeof *prices, ComparePrices);
  sink = prices[0];
}

static void Work(void) {
  WriteDocument();
  ParseDocument();
  SortPrices();
}
