/** How the embedded cluster is laid out, configured and run. Not API. */
@NullMarked
package dev.weir.local.internal;

import org.jspecify.annotations.NullMarked;
