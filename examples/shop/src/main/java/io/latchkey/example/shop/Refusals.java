package io.latchkey.example.shop;

import io.latchkey.LeaseLostException;
import io.latchkey.LockTimeoutException;
import io.latchkey.UnavailableException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Tells clients to try again when a lock could not be had or kept. */
@RestControllerAdvice
class Refusals {
    @ExceptionHandler({LockTimeoutException.class, UnavailableException.class, LeaseLostException.class})
    ProblemDetail tryAgain(RuntimeException cause) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, cause.getMessage());
    }
}
