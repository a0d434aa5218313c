/** Reusable holders for single values, so that no row needs an object. */
@NullMarked
package dev.weir.columnar.internal.value;

import org.jspecify.annotations.NullMarked;
