# shellcheck shell=bash disable=SC2034,SC2154
# A repository on a mounted volume, as archive.sh describes it.

list() {
  listed=("${at[PATH]}/$1"/*)
  listed=("${listed[@]##*/}")
}

fetch() { fetched=${at[PATH]}/$1; }

prepare() {
  staging=${at[PATH]}/$1
  mkdir -p "$staging"
  find "$staging" -maxdepth 1 -name '*.partial' -mtime +0 -delete
}

store() {
  sync "$1"
  mv "$1" "${at[PATH]}/$2"
  sync "$staging"
}

remove() { rm -f "${at[PATH]}/$1"; }
