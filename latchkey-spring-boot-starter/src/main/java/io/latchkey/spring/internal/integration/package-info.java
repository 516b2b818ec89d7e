/** The adapter for Spring Integration. Not API. */
@NullMarked
package io.latchkey.spring.internal.integration;

import org.jspecify.annotations.NullMarked;
