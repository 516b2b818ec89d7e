/** Not API: anything here and below may change in any release. */
@NullMarked
package io.latchkey.spring.internal;

import org.jspecify.annotations.NullMarked;
