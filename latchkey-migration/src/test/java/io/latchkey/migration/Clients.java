package io.latchkey.migration;

import io.latchkey.Bridge;
import io.latchkey.Latchkey;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Connects bridged clients, and closes them after the test. */
final class Clients implements AfterEachCallback {
    private final List<Latchkey> open = new ArrayList<>();

    Latchkey connect(Bridge bridge) {
        return connect(Shared.REDIS.uri(), bridge);
    }

    Latchkey connect(String uri, Bridge bridge) {
        Latchkey client = Latchkey.builder().uri(uri).bridge(bridge).connect();
        open.add(client);
        return client;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        open.forEach(Latchkey::close);
    }
}
