/** Distributed locks and ids on Redis or Valkey. Start at {@code Latchkey}. */
@NullMarked
package io.latchkey;

import org.jspecify.annotations.NullMarked;
