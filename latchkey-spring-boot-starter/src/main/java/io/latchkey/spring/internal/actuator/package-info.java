/** Meters, health and the endpoint. Not API. */
@NullMarked
package io.latchkey.spring.internal.actuator;

import org.jspecify.annotations.NullMarked;
