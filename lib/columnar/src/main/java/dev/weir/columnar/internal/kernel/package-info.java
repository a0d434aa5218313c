/** The static methods that compiled expressions call for each row. */
@NullMarked
package dev.weir.columnar.internal.kernel;

import org.jspecify.annotations.NullMarked;
