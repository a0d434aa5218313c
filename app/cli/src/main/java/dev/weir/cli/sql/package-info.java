/** The input and output of {@code weir sql}. */
@NullMarked
package dev.weir.cli.sql;

import org.jspecify.annotations.NullMarked;
