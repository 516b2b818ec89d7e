/** The client's settings and life cycle. Not API. */
@NullMarked
package io.latchkey.spring.internal.client;

import org.jspecify.annotations.NullMarked;
