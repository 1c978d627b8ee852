// Plays another release of ICU. NAME is that of its function for a collation's version, which ends in the library's own.
void version(void *collator, unsigned char parts[4]) __asm__(NAME);
void version(void *collator, unsigned char parts[4]) { parts[0] = parts[1] = 9, parts[2] = parts[3] = 0; }
