/** One small class per primitive, on top of the engine. Not public API. */
@NullMarked
package io.latchkey.internal.recipe;

import org.jspecify.annotations.NullMarked;
