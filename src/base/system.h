/* All that the library asks of the operating system, the C library and the assembler beyond C11. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

/* At file scope: declares `const char name[]`, the text of the file at `path` from the project's
 * root, for this source file alone. The compiler does not list that file as a dependency, so a
 * *.mk file must. */
#define EMBED_TEXT(name, path)                                                               \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection"); \
    extern const char(name)[] __attribute__((visibility("hidden")))

#endif
