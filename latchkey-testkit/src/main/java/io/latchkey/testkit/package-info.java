/**
 * Real Redis topologies, and the faults that befall them, for tests. Start at {@link
 * io.latchkey.testkit.RedisTopology}.
 *
 * <p>Methods block until their effect is in place. One that fails, times out or is interrupted throws {@link
 * io.latchkey.testkit.TestkitException}, and leaves the thread's interrupt flag set if it was interrupted.
 */
@NullMarked
package io.latchkey.testkit;

import org.jspecify.annotations.NullMarked;
