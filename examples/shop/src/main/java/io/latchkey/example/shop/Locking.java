package io.latchkey.example.shop;

import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Turns this instance's locks off, to show what they are for. A real application has no such switch. */
@RestController
class Locking {
    static final String IS_ON = "@locking.on";

    private volatile boolean isOn = true;

    public boolean isOn() {
        return isOn;
    }

    @PutMapping("/locking")
    void turn(@RequestParam boolean on) {
        isOn = on;
    }
}
