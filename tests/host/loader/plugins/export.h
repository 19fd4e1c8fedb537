/* Exports a function that no header declares. */
#pragma once

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot be put in parentheses. */
#define EXPORT(declaration)                                                                        \
    __attribute__((visibility("default"))) declaration;                                            \
    declaration
/* NOLINTEND(bugprone-macro-parentheses) */
