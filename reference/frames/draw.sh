#!/usr/bin/env bash
# draw.sh TIDEMARK FOLDER: writes each scene's frame into FOLDER, and hashes.txt with the SHA-256 of
# its raw colour and depth. Hashing pixels keeps the pins apart from any compressor's version.
set -euo pipefail

tidemark=$1
folder=$2
for scene in scenes/*.json scenes/godot/*.json; do
    name=$(basename "$scene" .json)
    "$tidemark" render "$scene" -o "$folder/$name.png" --depth - | sha256sum | sed "s/-\$/$name depth/"
    "$tidemark" render "$scene" -o - --frames 1 | sha256sum | sed "s/-\$/$name color/"
done | LC_ALL=C sort -k 2 >"$folder/hashes.txt"
