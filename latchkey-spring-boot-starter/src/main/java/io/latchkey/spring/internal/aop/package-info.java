/** What runs annotated methods. Not API. */
@NullMarked
package io.latchkey.spring.internal.aop;

import org.jspecify.annotations.NullMarked;
