/** The plan that SQL and the Java API both build, and its rewrites. */
@NullMarked
package dev.weir.pipeline.internal.plan;

import org.jspecify.annotations.NullMarked;
