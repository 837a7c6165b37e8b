-- Names of the form QUEUE@NODE, and subscribers that have targets. A replaced function keeps its privileges.

-- The queue or topic of a name, if the caller has the right there. One that is hidden and one that is absent answer alike.
-- For another node's temporary queue, it is the outgoing queue that carries such replies, under the temporary name.
CREATE OR REPLACE FUNCTION waybill.admit(caller name, action text, typed text) RETURNS waybill.destinations LANGUAGE plpgsql ${byIndex} AS $$
DECLARE
    target text := waybill.stripped(typed);
    temporary boolean := starts_with(target, 'system$;temporary;');
    node text := CASE WHEN strpos(target, '@') > 0 THEN lower(waybill.stripped(split_part(target, '@', -1)) COLLATE "C") END;
    remote_reply boolean := temporary AND node IS NOT NULL;
    place waybill.destinations;
BEGIN
    IF coalesce(length(target), 0) NOT BETWEEN 1 AND 255 THEN
        PERFORM waybill.refuse('INVALID_NAME', 'A queue''s name needs 1 to 255 characters');
    ELSIF node IS NOT NULL AND action <> 'send' THEN
        PERFORM waybill.refuse('INVALID_NAME',
            waybill.quoted(target) || ' names a node, so it can only be sent to. Receive by the plain name, on that node');
    ELSIF node IS NOT NULL THEN
        target := waybill.stripped(substring(target FROM '^(.*)@')) || '@' || node;
    END IF;
    -- A temporary name cannot be guessed, and is given out for replies.
    IF NOT temporary THEN
        PERFORM waybill.require_right(caller, action, target);
    ELSIF action <> 'send' THEN
        PERFORM waybill.refuse('ACCESS_DENIED', 'A temporary queue is read only by the connection that made it');
    END IF;
    SELECT * INTO place FROM waybill.destinations
    WHERE name = convert_to(CASE WHEN remote_reply THEN 'system$@' || node ELSE target END, 'UTF8');
    IF remote_reply THEN
        IF NOT FOUND OR target !~ '^system\$;temporary;[0-9a-f-]{36}@[^@]+$' THEN
            PERFORM waybill.refuse('NO_SUCH_DESTINATION', 'No message has asked for a reply to ' || waybill.quoted(target));
        END IF;
        place.name := convert_to(target, 'UTF8');
    ELSIF NOT FOUND AND node IS NOT NULL THEN
        PERFORM waybill.refuse('NO_SUCH_DESTINATION', 'There is no outgoing queue ' || waybill.quoted(target),
            'SQL creates nothing, and takes this node''s own queues by their plain names. Once the other node has been joined: '
                || 'waybill queue create ' || waybill.shell_word(target));
    ELSIF NOT FOUND AND temporary THEN
        PERFORM waybill.refuse('NO_SUCH_DESTINATION', 'The temporary queue or topic was deleted, or its connection has closed');
    ELSIF NOT FOUND THEN
        PERFORM waybill.refuse('NO_SUCH_DESTINATION', 'There is no queue or topic ' || waybill.quoted(target),
            'SQL takes plain names, and creates nothing. To make a queue: waybill queue create ' || waybill.shell_word(target));
    ELSIF (place.system OR starts_with(target, 'system$@')) AND action = 'send' THEN
        PERFORM waybill.refuse('ACCESS_DENIED', format('The %s can only be read', waybill.title(place)));
    END IF;
    RETURN place;
END $$;

-- The store's number for the queue, journal or subscription that is meant. What is other subscribers' too needs "configure".
CREATE OR REPLACE FUNCTION waybill.source(caller name, place waybill.destinations, journal boolean, typed_subscriber text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    subscriber waybill.subscriptions;
BEGIN
    IF typed_subscriber IS NOT NULL AND (journal OR place.kind = 'queue') THEN
        PERFORM waybill.refuse('INVALID_NAME', 'Only a topic has subscribers');
    ELSIF journal AND place.journal IS NULL THEN
        PERFORM waybill.refuse('NO_SUCH_DESTINATION', format('The %s has no journal', waybill.title(place)));
    ELSIF place.kind = 'topic' AND NOT journal THEN
        IF typed_subscriber IS NULL THEN
            PERFORM waybill.refuse('INVALID_NAME', format('The %s is read through a subscriber', waybill.title(place)),
                'Add the argument: subscriber => ''NAME''');
        END IF;
        subscriber := waybill.subscriber(place, typed_subscriber, 'NO_SUCH_DESTINATION');
    END IF;
    IF place.kind = 'topic' AND NOT EXISTS (
        SELECT FROM pg_roles WHERE rolname = subscriber.owner AND pg_has_role(caller, oid, 'USAGE'))
    THEN
        PERFORM waybill.require_right(caller, 'configure', place.label);
    END IF;
    -- A managed one is published as not shared while the engine alone reads it.
    IF subscriber.managed AND NOT subscriber.shared THEN
        PERFORM waybill.refuse('IN_USE',
            format('The subscriber %s has a target, which gets its messages. Receive them there', waybill.quoted(subscriber.label)));
    ELSIF NOT subscriber.shared THEN
        PERFORM waybill.refuse('IN_USE',
            format('The subscription %s is not shared, so only its client can consume from it', waybill.quoted(subscriber.label)));
    END IF;
    RETURN coalesce(subscriber.id, CASE WHEN journal THEN place.journal ELSE place.id END);
END $$;

CREATE OR REPLACE FUNCTION waybill.check_option(name text, value text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    flag constant text := '\s*(\d|1[0-5]|none|all|(not[-_\s]*)?(arrived|received))\s*';
    not_boolean text := CASE WHEN value COLLATE "C" !~* '^\s*(true|yes|on|false|no|off)\s*$' THEN 'needs true or false' END;
    problem text := CASE name
        WHEN 'JMS_Waybill_Label' THEN CASE WHEN waybill.java_length(left(value, 250)) > 249 THEN 'takes up to 249 characters' END
        WHEN 'JMS_Waybill_DuplicateKey' THEN
            CASE WHEN value ~ '^\s*$' OR waybill.java_length(left(value, 256)) > 255 THEN 'takes 1 to 255 characters' END
        WHEN 'JMS_Waybill_Journal' THEN not_boolean
        WHEN 'JMS_Waybill_Trace' THEN not_boolean
        WHEN 'JMS_Waybill_Receipts' THEN CASE WHEN value COLLATE "C" !~* format('^%s([,|]%1$s)*$', flag)
            THEN 'needs flags from 0 to 15, or some of arrived, received, not-arrived, not-received and all' END
        WHEN 'JMS_Waybill_AdministrationQueue' THEN NULL
        WHEN 'JMS_Waybill_Recipients' THEN 'is not for SQL. Use the argument recipients'
        WHEN 'JMS_Waybill_Immediate' THEN 'is not for SQL, where a send is always part of the caller''s transaction'
        WHEN 'JMS_Waybill_TimeToReachQueue' THEN 'is not for SQL, which cannot know when its transaction commits'
        ELSE 'is none that a sender can set'
    END;
BEGIN
    IF problem IS NOT NULL THEN
        PERFORM waybill.refuse_property(name, problem);
    END IF;
END $$;

CREATE OR REPLACE FUNCTION waybill.on_enqueue() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp ${byIndex} AS $$
DECLARE
    place waybill.destinations := waybill.admit(NEW.caller, 'send', NEW.queue);
    remote boolean := position('@' IN place.name) > 0;
    node waybill.node_quotas := (SELECT q FROM waybill.node_quotas q);
    now bigint := waybill.now();
    due_at bigint := now + waybill.millis('delay', NEW.delay);
    expires_at bigint := coalesce(due_at + nullif(waybill.millis('expiry', NEW.expiry), 0), 0);
    priority integer := coalesce(NEW.priority, 4);
    properties jsonb := '{}';
    replies bytea := '\x00';
    receipts_to bigint := 0;
    recipients bigint[] := '{}';
    head bytea;
    payload bytea;
    by_engine boolean;
BEGIN
    IF place.protection IS NOT NULL OR NOT place.send_enabled THEN
        PERFORM waybill.require_unprotected(place);
        PERFORM waybill.refuse('DISABLED', format('Sending to %s is switched off', waybill.title(place)));
    ELSIF priority NOT BETWEEN 0 AND 9 THEN
        PERFORM waybill.refuse('INVALID_MESSAGE', format('The priority must be from 0 to 9, not %s', priority));
    ELSIF (NEW.body_type IN ('TEXT', 'BYTES')) IS NOT TRUE THEN
        PERFORM waybill.refuse('INVALID_MESSAGE', 'A body is text or bytes');
    END IF;
    PERFORM waybill.require_within('Bytes in a message''s body', length(NEW.body), 64 << 20);
    IF NEW.properties IS NOT NULL OR NEW.group_id IS NOT NULL THEN
        properties := waybill.checked_properties(NEW.properties, NEW.group_id);
        receipts_to := waybill.admit_receipts(NEW.caller, properties);
    END IF;
    -- Or a sender could have a responder write where the sender may not.
    IF NEW.reply_to IS NOT NULL THEN
        replies := '\x01' || waybill.encode_address(waybill.admit(NEW.caller, 'send', NEW.reply_to));
    END IF;
    IF remote AND NEW.recipients IS NOT NULL THEN
        -- Only the topic's own node knows them.
        IF cardinality(NEW.recipients) = 0
            OR EXISTS (SELECT FROM unnest(NEW.recipients) one WHERE one IS NULL OR one ~ '^\s*$|[,\r\n]')
        THEN
            PERFORM waybill.refuse('NO_RECIPIENT', 'Nothing was sent. The list of recipients is empty, or holds what is no name');
        END IF;
        properties['JMS_Waybill_Recipients'] := to_jsonb(array_to_string(NEW.recipients, ','));
    ELSIF place.kind = 'topic' OR NEW.recipients IS NOT NULL THEN
        recipients := waybill.recipients(place, NEW.recipients);
    END IF;

    NEW.message_id := 'ID:' || gen_random_uuid();
    head := '\x01' || waybill.encode_bytes(convert_to(waybill.principal(NEW.caller), 'UTF8')) || '\x0001'
        || waybill.encode_address(place) || waybill.encode_optional(NEW.message_id)
        || '\x06' || int8send(now) || '\x06' || int8send(due_at) || '\x06' || int8send(expires_at)
        || '\x05' || int4send(priority) || '\x0101' || waybill.encode_optional(NEW.correlation_id) || replies
        || waybill.encode_optional(NEW.type)
        || CASE WHEN properties = '{}' THEN int4send(0) ELSE waybill.encode_properties(properties) END
        || waybill.encode_string(NEW.body_type);
    PERFORM waybill.require_within('Bytes in a message''s headers and properties', length(head) + 5, 256 << 10);
    payload := coalesce(head || '\x0a' || int4send(length(NEW.body)) || NEW.body, head || '\x00'::bytea);

    IF place.max_bytes IS NOT NULL THEN
        PERFORM waybill.require_room_at(place, recipients, length(payload));
    END IF;
    IF node.max_bytes IS NOT NULL THEN
        PERFORM waybill.require_room_in('the node', node.max_bytes, -1, length(payload));
    END IF;
    IF node.journal_max_bytes IS NOT NULL AND properties ->> 'JMS_Waybill_Journal' COLLATE "C" ~* 'true|yes|on' THEN
        PERFORM waybill.require_room_in('the node''s journal', node.journal_max_bytes, node.journal, length(payload));
    END IF;

    by_engine := place.kind = 'topic' OR receipts_to <> 0 OR properties ?| '{JMS_Waybill_DuplicateKey,JMS_Waybill_Journal}'
        OR (place.salt IS NULL AND coalesce(NEW.correlation_id, properties ->> 'JMSXGroupID') IS NOT NULL)
        OR EXISTS (SELECT FROM waybill.entries WHERE correlation = waybill.key_of_sends() AND queue | 0 = place.work);
    IF by_engine OR NOT (place.temporary OR waybill.pin(place.id)) THEN
        PERFORM waybill.leave_work(place, 'SEND', NEW.caller, place.id, 0, receipts_to, recipients, payload);
    ELSE
        -- It leaves an outgoing queue in commit order. Its priority, delay and group are for its own queue to honour.
        PERFORM waybill.put(place.id, CASE WHEN place.transactional OR remote THEN 0 ELSE priority END,
            CASE WHEN due_at > now AND NOT remote THEN due_at ELSE 0 END, expires_at,
            CASE WHEN NOT remote THEN waybill.index_key(place.salt, properties ->> 'JMSXGroupID') END,
            waybill.index_key(place.salt, NEW.correlation_id), payload);
        PERFORM waybill.ring(place.id);
        IF place.audited OR place.keeps_history THEN
            PERFORM waybill.leave_work(place, 'SENT', NEW.caller, place.id, 0, 0, '{}', head || '\x00'::bytea);
        END IF;
    END IF;
    RETURN NEW;
END $$;

-- What has left an outgoing queue, and waits for its answer, is in the queue of the same number with bit 56 set.
CREATE OR REPLACE VIEW waybill.queues WITH (security_barrier) AS
SELECT source.queue, source.subscriber,
    CASE WHEN source.kind = 'queue' AND position('@' IN place.name) > 0 THEN 'outgoing' ELSE source.kind END AS kind, held.*,
    CASE WHEN source.kind = 'journal' THEN place.journal_max_bytes ELSE place.max_bytes END AS max_bytes,
    place.send_enabled, place.receive_enabled,
    (SELECT count(*) FROM waybill.entries WHERE queue = place.work) AS unfinished, place.protection,
    (SELECT count(*) FROM waybill.entries WHERE queue = source.id | (1::bigint << 56)) AS in_transit
FROM waybill.own_sources source JOIN waybill.destinations place ON place.id = source.destination, LATERAL (
    SELECT count(*) AS depth, count(*) FILTER (WHERE holder = 0 AND state = 0) AS ready,
        count(*) FILTER (WHERE holder = 0 AND state IN (1, 2)) AS delayed, count(*) FILTER (WHERE holder <> 0) AS in_flight,
        coalesce(sum(size), 0) AS bytes, 'epoch'::timestamptz + min(arrived_at) * interval '1 millisecond' AS oldest_at
    FROM waybill.entries WHERE queue = source.id) held
WHERE source.kind <> 'journal' OR place.keeps_journal OR held.depth > 0;
