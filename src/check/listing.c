#include "check/listing.h"

#include "base/json_build.h"
#include "scene/json_text.h"

#include <stdlib.h>

void listing_set_items(tide_listing *listing, const char *key, json_t *items) {
    listing->count = json_array_size(items);
    json_t *root = with(json_object(), key, items);
    char *words = root ? json_write(root, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) : NULL;
    json_decref(root);
    listing->json.failed |= !words;
    text_add(&listing->json, "%s\n", words ? words : "");
    free(words);
}

void listing_clear(tide_listing *listing) {
    text_free(&listing->words);
    text_free(&listing->json);
}

bool listing_hand_over(tide_listing *listing, bool is_made, tide_listing **result, failure *error) {
    *result =
        is_made && !listing->words.failed && !listing->json.failed ? malloc(sizeof **result) : NULL;
    if (!*result) {
        listing_clear(listing);
        return is_made && FAIL_MEMORY(error);
    }
    **result = *listing;
    return true;
}
