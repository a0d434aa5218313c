/** Measures a job from inside its own JVM, in the same way for Weir and for every peer. */
@NullMarked
package dev.weir.bench.probe;

import org.jspecify.annotations.NullMarked;
