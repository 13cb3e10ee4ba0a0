/* What a renderer derives from meshes and textures, and keeps from frame to frame. */
#ifndef FRAME_ASSET_CACHE_H
#define FRAME_ASSET_CACHE_H

#include "base/scratch.h"
#include "raster/clusters.h"
#include "raster/sampler.h"

typedef struct cache_entry cache_entry;

/* All zero is empty. */
typedef struct {
    cache_entry *entries;
    size_t count, capacity;
    size_t last_found;
    /* A copy of a drawn picture, with mips. It lasts for one frame. */
    const void *screen_source;
    packed_texture screen;
    scratch screen_texels;
} asset_cache;

/* Both are null when memory runs out, and stay valid until the next asset_cache_age. */
const clustered_mesh *cached_clusters(asset_cache *cache, const mesh *shape,
                                      const instance_list *instances, bool ordered, int threads);
const packed_texture *cached_texture(asset_cache *cache, const texture *image, texture_form form,
                                     int threads);

/* A drawn picture, made to repeat and given Godot's mips. It stays valid until another is asked
 * for. Null when memory runs out. */
const packed_texture *cached_screen(asset_cache *cache, const packed_texture *picture);

/* Call once a frame. Drops what no scene holds any more, and what has long gone unused. */
void asset_cache_age(asset_cache *cache, bool keeps_screen);
void asset_cache_free(asset_cache *cache);

#endif
