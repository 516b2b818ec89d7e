/** The member, its batches, its grants and its local queues: one asynchronous path. Not public API. */
@NullMarked
package io.latchkey.internal.engine;

import org.jspecify.annotations.NullMarked;
