/** What operators keep between batches: flat arrays within a memory budget. */
@NullMarked
package dev.weir.columnar.internal.state;

import org.jspecify.annotations.NullMarked;
