#include "check/listing.h"

#include <stdlib.h>

size_t tide_listing_count(const tide_listing *listing) {
    return listing->count;
}

const char *tide_listing_text(const tide_listing *listing) {
    return text_string(&listing->words);
}

const char *tide_listing_json(const tide_listing *listing) {
    return text_string(&listing->json);
}

void tide_listing_free(tide_listing *listing) {
    if (listing) {
        listing_clear(listing);
        free(listing);
    }
}
