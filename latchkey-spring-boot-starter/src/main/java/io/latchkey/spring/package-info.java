/** Latchkey in Spring Boot. Start at {@link io.latchkey.spring.Locked}. */
@NullMarked
package io.latchkey.spring;

import org.jspecify.annotations.NullMarked;
