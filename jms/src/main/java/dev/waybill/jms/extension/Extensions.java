package dev.waybill.jms.extension;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Caller;
import dev.waybill.api.CompanyDirectory;
import dev.waybill.api.DestinationInfo;
import dev.waybill.api.KeyedSend;
import dev.waybill.api.LeaseConsumer;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.Origin;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Sessions;
import dev.waybill.api.Subscribers;
import dev.waybill.api.Watch;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.AuditTrail;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.api.admin.Users;
import dev.waybill.api.network.Network;
import dev.waybill.api.operate.FoundMessage;
import dev.waybill.api.operate.Operator;
import dev.waybill.api.transfer.Transfers;
import dev.waybill.api.trigger.Triggers;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.configuration.Configuration;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.JdbcWork;
import dev.waybill.engine.delivery.Peeker;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.operate.Sighting;
import dev.waybill.engine.selector.Selector;
import dev.waybill.jms.classic.BaseConnectionFactory;
import dev.waybill.jms.classic.Credentials;
import dev.waybill.jms.classic.JmsConnection;
import dev.waybill.jms.classic.LargeSends;
import dev.waybill.jms.error.Calls;
import dev.waybill.jms.error.Unchecked;
import dev.waybill.jms.message.Destinations;
import dev.waybill.jms.message.JmsMessages;
import dev.waybill.jms.message.SendHeaders;
import dev.waybill.jms.simplified.Contexts;
import dev.waybill.jms.trace.Tracing;
import dev.waybill.security.Principal;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link Waybill} for one principal. */
public final class Extensions implements Waybill {
    private final Engine engine;
    private final Principal principal;

    public Extensions(Engine engine, Principal principal) {
        this.engine = engine;
        this.principal = principal;
    }

    @Override
    public void declareQueue(String name, QueueSettings settings) {
        engine.declare(principal, Address.queue(name), settings);
    }

    @Override
    public void declareTopic(String name, QueueSettings settings) {
        engine.declare(principal, Address.topic(name), settings);
    }

    @Override
    public void declare(Map<?, ?> configuration) {
        new Configuration(this).apply(configuration);
    }

    @Override
    public void configure(String name, QueueSettings changes) {
        engine.configure(principal, name, changes);
    }

    @Override
    public void delete(String name) {
        engine.delete(principal, name);
    }

    @Override
    public long purge(String queue) {
        return engine.purge(principal, queue);
    }

    @Override
    public long replay(String deadLetterQueue, @Nullable String selector) {
        return engine.replay(principal, deadLetterQueue, selector);
    }

    @Override
    public Subscribers subscribers(String topic) {
        return engine.subscribers(principal, topic);
    }

    @Override
    public List<MessageEvent> history(String messageId) {
        return engine.history(principal, messageId);
    }

    @Override
    public Watch watch(String queue, @Nullable String selector) {
        Peeker peeker = engine.watch(principal, queue, Selector.parse(selector));
        return new Watch() {
            @Override
            public Optional<Message> next(Duration timeout) throws InterruptedException {
                return Optional.ofNullable(peeker.next(nanos(timeout))).map(found -> JmsMessages.browsed(found.seen()));
            }

            @Override
            public void close() {
                peeker.close();
            }
        };
    }

    @Override
    public Optional<String> listen(List<String> queues, Duration timeout) throws InterruptedException {
        return engine.listen(principal, queues, nanos(timeout)).stream()
                .mapToObj(queues::get)
                .findFirst();
    }

    @Override
    public long depth(String queue) {
        return engine.depth(principal, queue);
    }

    @Override
    public void checkSend(Destination destination) throws JMSException {
        Address address = Destinations.toAddress(destination);
        Calls.run(() -> engine.checkSend(principal, address));
    }

    @Override
    public Optional<String> sendOnce(Message message, KeyedSend terms) throws JMSException {
        long now = engine.nowMillis();
        long expiry = terms.timeToLive().isZero() ? 0 : now + terms.timeToLive().toMillis();
        var headers = new SendHeaders(
                "ID:unsent", terms.destination(), now, now + terms.delay().toMillis(), expiry, terms.priority(), true);
        Optional<String> id = LargeSends.inTurn(JmsMessages.roughBodyBytes(message), () -> {
            var snapshot = Tracing.carry(JmsMessages.toEngine(message, headers));
            return Calls.get(() -> engine.sendOnce(principal, snapshot, terms));
        });
        message.setJMSMessageID(id.orElse(null));
        return id;
    }

    @Override
    public LeaseConsumer consume(String queue, @Nullable String selector) {
        Selector parsed = Selector.parse(selector);
        return new ReceiverLeases(
                engine.asyncReceives(), () -> engine.consume(principal, queue, parsed, ConsumerKind.BEAN));
    }

    @Override
    public LeaseConsumer subscribe(String topic, String subscription, boolean durable, @Nullable String selector) {
        var name = new SubscriptionName(null, subscription);
        var terms = new Subscription(Address.topic(topic), name, durable, true, Selector.parse(selector), null);
        return new ReceiverLeases(engine.asyncReceives(), () -> engine.subscribe(principal, terms, ConsumerKind.BEAN));
    }

    @Override
    public DestinationInfo describe(String name) {
        return engine.describe(principal, name);
    }

    @Override
    public DestinationInfo describe(String name, Right needed) {
        return engine.describe(principal, name, needed);
    }

    @Override
    public List<Right> rights(String name) {
        return engine.rights(principal, name);
    }

    @Override
    public List<DestinationInfo> destinations() {
        return engine.destinations(principal);
    }

    @Override
    public Stream<Message> browse(String queue, boolean content) {
        Browser browser = engine.browse(principal, queue, Selector.ALL, content);
        return Stream.generate(browser::next)
                .takeWhile(Objects::nonNull)
                .map(seen -> JmsMessages.browsed(requireNonNull(seen)));
    }

    @Override
    public ConnectionFactory connectionFactory() {
        return new BaseConnectionFactory() {
            @Override
            protected JmsConnection connect(@Nullable String user, @Nullable String password) throws JMSException {
                return new JmsConnection(engine, Credentials.resolve(engine, principal, user, password));
            }

            @Override
            public Waybill waybill() {
                return Extensions.this;
            }
        };
    }

    @Override
    public JMSContext contextOn(Connection connection) {
        JdbcWork work = engine.join(requireNonNull(connection, "The connection is null"));
        var jms = new JmsConnection(engine, principal);
        return Contexts.over(jms, Unchecked.call(() -> jms.sessionOn(work)));
    }

    @Override
    public String principal() {
        return principal.name();
    }

    @Override
    public Operator operator() {
        return engine.operator(principal, Extensions::toFound);
    }

    @Override
    public Transfers transfers() {
        return engine.transfers(principal);
    }

    @Override
    public Triggers triggers() {
        return new JmsTriggers(engine.triggers(), principal);
    }

    @Override
    public Network network() {
        return engine.network().as(principal);
    }

    @Override
    public Acls acls() {
        return engine.acls(principal);
    }

    @Override
    public Keys keys() {
        return engine.keys(principal);
    }

    @Override
    public Users users() {
        return engine.users(principal);
    }

    @Override
    public AuditTrail audit() {
        return engine.audit(principal);
    }

    @Override
    public void backUp(OutputStream out) throws IOException {
        engine.backUp(principal, out);
    }

    @Override
    public Optional<Caller> signIn(String name, char[] password, Origin origin) {
        return engine.signIns().withPassword(name, password, origin).map(this::caller);
    }

    @Override
    public Optional<Caller> signIn(String name, char[] password, Origin origin, CompanyDirectory directory) {
        return engine.signIns()
                .withPassword(name, password, origin, directory, principal)
                .map(this::caller);
    }

    @Override
    public Optional<Caller> signIn(String token, Origin origin) {
        return engine.signIns().withToken(token, origin).map(this::caller);
    }

    @Override
    public Caller vouchFor(String name, Set<String> groups, Origin origin) {
        return caller(engine.signIns().vouchedFor(principal, name, groups, origin));
    }

    @Override
    public Sessions sessions(String door) {
        return new DoorSessions(engine, principal.name() + "\n" + door);
    }

    /** A time-out that is negative does not wait, and one too long to count waits for ever. */
    static long nanos(Duration timeout) {
        return Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    }

    private static FoundMessage toFound(Sighting one) {
        return new FoundMessage(
                one.position(),
                one.state(),
                one.arrivedAt(),
                one.dueAt(),
                one.attempts(),
                one.seen().entry().sizeBytes(),
                one.heldBy(),
                one.heldSince(),
                one.signer(),
                one.encrypted(),
                one.failures(),
                JmsMessages.browsed(one.seen()));
    }

    private Caller caller(Principal signedIn) {
        return new SignedInCaller(engine, signedIn);
    }
}
