package io.latchkey.internal.redis;

import static io.lettuce.core.protocol.CommandType.SENTINEL;

import io.latchkey.LatchkeyException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Asks a Sentinel who the primary is. */
final class SentinelBallots {
    private SentinelBallots() {}

    static CompletableFuture<Ballot> ask(Connection sentinel, String masterName) {
        CompletableFuture<List<Object>> id = sentinel.call(SENTINEL, "MYID");
        CompletableFuture<List<Object>> named = sentinel.call(SENTINEL, "GET-MASTER-ADDR-BY-NAME", masterName);
        CompletableFuture<List<Object>> others = sentinel.call(SENTINEL, "SENTINELS", masterName);
        return named.thenCompose(hostAndPort -> {
            if (hostAndPort.size() != 2) {
                throw new LatchkeyException("The Sentinels watch no primary named '" + masterName
                        + "'. Put the name from `sentinel monitor` after the # in the URI");
            }
            Address primary = address(hostAndPort.get(0), hostAndPort.get(1));
            return id.thenCombine(others, (voter, peers) -> {
                List<Address> voters =
                        peers.stream().map(peer -> addressOf((List<?>) peer)).toList();
                return new Ballot((String) voter.get(0), voters.size() + 1, voters, List.of(), slot -> primary);
            });
        });
    }

    private static Address addressOf(List<?> properties) {
        return address(properties.get(properties.indexOf("ip") + 1), properties.get(properties.indexOf("port") + 1));
    }

    private static Address address(Object host, Object port) {
        return new Address((String) host, Integer.parseInt((String) port));
    }
}
