package io.latchkey.cli.demo;

import static io.lettuce.core.protocol.CommandType.DEL;
import static io.lettuce.core.protocol.CommandType.EVAL;
import static io.lettuce.core.protocol.CommandType.HGET;
import static io.lettuce.core.protocol.CommandType.HSET;

import io.latchkey.cli.common.Node;
import io.latchkey.internal.redis.Deployment;
import java.util.OptionalLong;

/** The two rounds' stocks: one that anybody may write, and one that checks tokens. */
final class Stock implements AutoCloseable {
    private static final String FENCE = "if tonumber(ARGV[1]) < tonumber(redis.call('HGET', KEYS[1], 'token') or 0)"
            + " then return -1 end redis.call('HSET', KEYS[1], 'token', unpack(ARGV))"
            + " return tonumber(redis.call('HGET', KEYS[1], 'fenced'))";

    private final Deployment deployment;
    private final String prefix;
    private final String key;
    private final Node node;

    Stock(Venue venue) {
        deployment = venue.stock().deployment();
        prefix = "latchkey:" + venue.namespace() + ":";
        key = prefix + "stock";
        node = Node.primaryOf(deployment, key);
    }

    void fill() {
        node.call(HSET, key, "plain", Seller.STOCK, "fenced", Seller.STOCK);
    }

    long read() {
        return Long.parseLong((String) node.call(HGET, key, "plain").get(0));
    }

    void write(long left) {
        node.call(HSET, key, "plain", left);
    }

    /** Empty if a higher token has been here. */
    OptionalLong read(long token) {
        long left = (Long) node.call(EVAL, FENCE, 1, key, token).get(0);
        return left < 0 ? OptionalLong.empty() : OptionalLong.of(left);
    }

    /** False if a higher token has been here. */
    boolean write(long token, long left) {
        return (Long) node.call(EVAL, FENCE, 1, key, token, "fenced", left).get(0) >= 0;
    }

    long readAfterSale() {
        return Long.parseLong((String) node.call(HGET, key, "fenced").get(0));
    }

    void removeAllKeys() {
        node.call(DEL, key);
        Node.primaryOf(deployment, prefix + "locks").call(DEL, prefix + "locks");
    }

    @Override
    public void close() {
        deployment.close();
    }
}
