/** Connections, finding the primary, the scripts and the doorbell: all of Lettuce. Not public API. */
@NullMarked
package io.latchkey.internal.redis;

import org.jspecify.annotations.NullMarked;
