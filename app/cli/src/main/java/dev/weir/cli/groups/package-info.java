/** Prints groups and resets, as tables or as JSON lines. */
@NullMarked
package dev.weir.cli.groups;

import org.jspecify.annotations.NullMarked;
