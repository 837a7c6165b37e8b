/** Work that is too slow for a request: accepted at once, done by an MDB, and polled for. */
@NullMarked
package com.example.tasks;

import org.jspecify.annotations.NullMarked;
