-- Decodes the receipts that come of a transfer between nodes, and hides the option that traces one.

CREATE OR REPLACE FUNCTION waybill.decode_marks(bytes bytea, INOUT place integer, OUT properties jsonb, OUT wants_receipts boolean,
    OUT replayed boolean) LANGUAGE plpgsql STABLE AS $$
DECLARE
    codes constant jsonb := '{"REACH_QUEUE": 2, "RECEIVE": 16384, "BAD_DESTINATION_QUEUE": 32768, "REACH_QUEUE_TIMEOUT": 32770,
        "QUEUE_EXCEED_QUOTA": 32771, "QUEUE_DELETED": 49152, "QUEUE_PURGED": 49153, "RECEIVE_TIMEOUT": 49154, "RECEIVE_REJECTED": 49156,
        "REPORT": 1, "PURGED": 32769, "ACCESS_DENIED": 32772, "BAD_SIGNATURE": 32774, "BAD_ENCRYPTION": 32775,
        "NOT_TRANSACTIONAL_MESSAGE": 32778}';
    part text;
BEGIN
    properties := '{}';
    wants_receipts := get_byte(bytes, place) <> 0;
    place := CASE WHEN wants_receipts THEN waybill.past_bytes(bytes, place + 5) + 8 ELSE place + 1 END;
    part := waybill.text_or_hex(waybill.optional_at(bytes, place));
    properties := jsonb_build_object('JMS_Waybill_ReceiptClass', part, 'JMS_Waybill_ReceiptCode', codes -> part);
    place := CASE WHEN part IS NULL THEN place + 1 ELSE waybill.past_bytes(bytes, place + 1) END + 1;
    IF get_byte(bytes, place - 1) <> 0 THEN
        place := place + 8;
        FOREACH part IN ARRAY '{Subscription,Consumer}'::text[] LOOP
            properties['JMS_Waybill_Journal' || part] := to_jsonb(waybill.text_or_hex(waybill.optional_at(bytes, place)));
            place := waybill.past_value(bytes, place);
        END LOOP;
        properties['JMS_Waybill_JournalTime'] := to_jsonb(waybill.long_at(bytes, place));
        place := place + 16;
    END IF;
    replayed := get_byte(bytes, place) <> 0;
    place := place + 1;
    properties := jsonb_strip_nulls(properties);
END $$;

CREATE OR REPLACE FUNCTION waybill.decode_message(payload bytea, with_body boolean) RETURNS waybill.opened
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- The headers and the engine's notes end well within this, and a large body is not fetched for them.
    bytes bytea := substr(payload, 1, 1 << 20);
    format integer := get_byte(bytes, 0);
    signed boolean := format = 2 AND get_byte(bytes, 1) <> 0;
    place integer := format;
    result waybill.opened;
    message waybill.message;
    notes record;
    replayed boolean := false;
    name bytea;
    value jsonb;
    names text[];
    contents jsonb[];
    headers bytea[];
    texts text[];
BEGIN
    IF format > 2 THEN
        result.protection := CASE format WHEN 3 THEN 'is encrypted' ELSE 'has a format that these functions do not know' END;
        RETURN result;
    END IF;
    message.properties := '{}';
    message.sender := waybill.text_or_hex(waybill.bytes_at(bytes, place));
    place := waybill.past_bytes(bytes, place) + 1;
    IF get_byte(bytes, place - 1) <> 0 THEN
        notes := waybill.decode_dead_letter(bytes, format, place);
        place := notes.place;
        message.properties := notes.properties;
        result.origin := notes.origin;
        result.subscribed := notes.properties ? 'JMS_Waybill_DeadLetterSubscription';
    END IF;
    IF signed THEN
        result.protection := 'is signed';
        place := waybill.past_bytes(bytes, waybill.past_bytes(bytes, place) + 8);
    END IF;
    IF format = 2 THEN
        SELECT * INTO notes FROM waybill.decode_marks(bytes, place);
        SELECT notes.place, message.properties || notes.properties, notes.wants_receipts, notes.replayed
        INTO place, message.properties, result.wants_receipts, replayed;
    END IF;

    place := waybill.past_bytes(bytes, waybill.past_bytes(bytes, place + 1));
    headers[1] := waybill.optional_at(bytes, place);
    place := waybill.past_value(bytes, place);
    message.sent_at := waybill.time_of(waybill.long_at(bytes, place + 1));
    message.expires_at := CASE WHEN NOT replayed THEN waybill.time_of(waybill.long_at(bytes, place + 19)) END;
    message.priority := waybill.int_at(bytes, place + 28);
    headers[2] := waybill.optional_at(bytes, place + 34);
    place := waybill.past_value(bytes, place + 34) + 1;
    IF get_byte(bytes, place - 1) <> 0 THEN
        place := waybill.past_bytes(bytes, place);
        headers[3] := waybill.bytes_at(bytes, place);
        place := waybill.past_bytes(bytes, place);
    END IF;
    headers[4] := waybill.optional_at(bytes, place);
    place := waybill.past_value(bytes, place) + 4;
    FOR i IN 1 .. 4 LOOP
        texts[i] := waybill.text_or_null(headers[i]);
        IF texts[i] IS NULL AND headers[i] IS NOT NULL THEN
            texts[i] := waybill.text_or_hex(headers[i]);
            result.problem := 'has a header with a character that this database cannot hold';
        END IF;
    END LOOP;
    message.message_id := texts[1];
    message.correlation_id := texts[2];
    message.reply_to := texts[3];
    message.type := texts[4];
    result.correlation := headers[2];

    FOR i IN 1 .. waybill.int_at(bytes, place - 4) LOOP
        name := waybill.bytes_at(bytes, place);
        place := waybill.past_bytes(bytes, place);
        value := waybill.decode_property(bytes, place);
        IF value IS NULL OR waybill.text_or_null(name) IS NULL THEN
            value := coalesce(value, to_jsonb(waybill.text_or_hex(waybill.bytes_at(bytes, place + 1))));
            result.problem := 'has a property with a character that this database cannot hold';
        END IF;
        names[i] := waybill.text_or_hex(name);
        contents[i] := value;
        place := waybill.past_value(bytes, place);
    END LOOP;
    IF names IS NOT NULL THEN
        message.properties := message.properties || (SELECT jsonb_object_agg(n, c) FROM unnest(names, contents) AS pair (n, c));
    END IF;
    -- Sent on with these, it would be dropped as a duplicate or reported twice.
    message.properties := message.properties - '{JMS_Waybill_AdministrationQueue,JMS_Waybill_Receipts,JMS_Waybill_Journal,
        JMS_Waybill_TimeToReachQueue,JMS_Waybill_Recipients,JMS_Waybill_Immediate,JMS_Waybill_DuplicateKey,JMS_Waybill_Trace}'::text[];
    message.group_id := message.properties ->> 'JMSXGroupID';
    IF message.properties ? 'JMS_Waybill_Enveloped' THEN
        result.protection := 'is encrypted to its recipients';
    END IF;

    message.body_type := lower(encode(waybill.bytes_at(bytes, place), 'escape') COLLATE "C");
    place := waybill.past_bytes(bytes, place);
    result.head := substr(bytes, 1, place) || '\x00'::bytea;
    IF message.body_type NOT IN ('none', 'text', 'bytes') THEN
        result.problem := format('has a body of the type %s', message.body_type);
    END IF;
    IF with_body AND get_byte(bytes, place) <> 0 THEN
        message.body_bytes := substr(payload, place + 6);
        IF message.body_type = 'text' THEN
            message.body := waybill.text_or_null(message.body_bytes);
            IF message.body IS NULL THEN
                result.problem := 'has text with a character that this database cannot hold';
            ELSE
                message.body_bytes := NULL;
            END IF;
        END IF;
    END IF;
    result.message := message;
    RETURN result;
END $$;
