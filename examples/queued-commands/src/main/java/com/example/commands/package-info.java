/** Database commands that a client queues, and that an MDB runs exactly once and answers. */
@NullMarked
package com.example.commands;

import org.jspecify.annotations.NullMarked;
