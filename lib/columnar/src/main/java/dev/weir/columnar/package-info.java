/** The types of Weir's columns. */
@NullMarked
package dev.weir.columnar;

import org.jspecify.annotations.NullMarked;
