/* Lines for people, and the same facts as JSON. */
#ifndef CHECK_LISTING_H
#define CHECK_LISTING_H

#include "base/failure.h"
#include "check/text.h"

#include <jansson.h>

struct tide_listing {
    size_t count;
    text words, json;
};

/* Sets `json` to an object with the items under that key, and `count`. It takes the items, which
 * may be null if memory ran out. */
void listing_set_items(tide_listing *listing, const char *key, json_t *items);
void listing_clear(tide_listing *listing);

/* Moves a listing that `is_made`, and whole, to the heap. Otherwise it is cleared, and `*result` is
 * null. */
bool listing_hand_over(tide_listing *listing, bool is_made, tide_listing **result, failure *error);

#endif
