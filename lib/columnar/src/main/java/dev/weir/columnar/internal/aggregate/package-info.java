/** Grouping and aggregate functions on flat primitive arrays. */
@NullMarked
package dev.weir.columnar.internal.aggregate;

import org.jspecify.annotations.NullMarked;
