; The engine's support routines. Names after a dollar sign are those of layout.py and patterns.py.

; Whether a tag allows `mode` on these bytes. If so, widens its window, so that it is seldom asked again.
define preserve_mostcc i1 @touch(ptr %machine, i64 %tag, i64 %address, i64 %size, i64 %mode) nounwind {
entry:
  %tags = getelementptr i64, ptr %machine, i64 $TAGS
  %row = getelementptr [$TAG_WORDS x i64], ptr %tags, i64 %tag
  %permitted.at = getelementptr i64, ptr %row, i64 $PERMITTED
  %permitted = load i64, ptr %permitted.at
  %shifted = lshr i64 %permitted, %mode
  %allowed = trunc i64 %shifted to i1
  %own.at = getelementptr i64, ptr %row, i64 $OBJECT
  %own = load i64, ptr %own.at
  %count.at = getelementptr i64, ptr %machine, i64 $OBJECT_COUNT
  %count = load i64, ptr %count.at
  %any = icmp eq i64 %tag, 0
  %first = select i1 %any, i64 %count, i64 %own
  br i1 %allowed, label %search, label %no
search:
  %left = phi i64 [ %first, %entry ], [ %number, %missed ]
  %none = icmp eq i64 %left, 0
  br i1 %none, label %no, label %bounds
bounds:
  %number = sub i64 %left, 1
  %objects = getelementptr i64, ptr %machine, i64 $OBJECTS
  %object = getelementptr [$OBJECT_WORDS x i64], ptr %objects, i64 %number
  %start.at = getelementptr i64, ptr %object, i64 $START
  %start = load i64, ptr %start.at
  %end.at = getelementptr i64, ptr %object, i64 $END
  %end = load i64, ptr %end.at
  %offset = sub i64 %address, %start
  %length = sub i64 %end, %start
  %room = sub i64 %end, %address
  %begins = icmp ule i64 %offset, %length
  %fits = icmp ule i64 %size, %room
  %within = and i1 %begins, %fits
  br i1 %within, label %found, label %missed
missed:
  br i1 %any, label %search, label %no
found:
  %writes = icmp eq i64 %mode, 2
  br i1 %writes, label %write, label %grow
write:
  %writable.at = getelementptr i64, ptr %object, i64 $WRITABLE
  %writable = load i64, ptr %writable.at
  %written.at = getelementptr i64, ptr %object, i64 $WRITTEN
  store i64 %writable, ptr %written.at
  %may = trunc i64 %writable to i1
  br i1 %may, label %grow, label %no
grow:
  ; The used part is exact while it is small. Once it is large it grows in strides.
  %used.low.at = getelementptr i64, ptr %object, i64 $USED_LOW
  %used.low = load i64, ptr %used.low.at
  %used.high.at = getelementptr i64, ptr %object, i64 $USED_HIGH
  %used.high = load i64, ptr %used.high.at
  %used = sub i64 %used.high, %used.low
  %large = icmp sgt i64 %used, 4096
  %slack = select i1 %large, i64 2048, i64 0
  %below = sub i64 %address, %slack
  %past = add i64 %address, %size
  %above = add i64 %past, %slack
  %wanted.low = call i64 @llvm.smax.i64(i64 %below, i64 %start)
  %wanted.high = call i64 @llvm.smin.i64(i64 %above, i64 %end)
  %low = call i64 @llvm.smin.i64(i64 %wanted.low, i64 %used.low)
  %high = call i64 @llvm.smax.i64(i64 %wanted.high, i64 %used.high)
  store i64 %low, ptr %used.low.at
  store i64 %high, ptr %used.high.at
  %reads = icmp eq i64 %mode, 1
  %touches = or i1 %reads, %writes
  br i1 %touches, label %fill, label %yes
fill:
  call void @prepare(ptr %machine, ptr %object, i64 %wanted.low, i64 %wanted.high)
  %ready.low.at = getelementptr i64, ptr %object, i64 $READY_LOW
  %ready.low = load i64, ptr %ready.low.at
  %ready.high.at = getelementptr i64, ptr %object, i64 $READY_HIGH
  %ready.high = load i64, ptr %ready.high.at
  %both.low = call i64 @llvm.smax.i64(i64 %low, i64 %ready.low)
  %both.high = call i64 @llvm.smin.i64(i64 %high, i64 %ready.high)
  br label %yes
yes:
  %window.low = phi i64 [ %low, %grow ], [ %both.low, %fill ]
  %window.high = phi i64 [ %high, %grow ], [ %both.high, %fill ]
  %window = getelementptr [2 x i64], ptr %row, i64 %mode
  store i64 %window.low, ptr %window
  %span = sub i64 %window.high, %window.low
  %limit = add i64 %span, 1
  %limit.at = getelementptr i64, ptr %window, i64 1
  store i64 %limit, ptr %limit.at
  ret i1 true
no:
  ret i1 false
}

; Extends an object's ready part, in whole pages, to cover [low, high).
define internal void @prepare(ptr %machine, ptr %object, i64 %low, i64 %high) nounwind {
entry:
  %ready.low.at = getelementptr i64, ptr %object, i64 $READY_LOW
  %ready.low = load i64, ptr %ready.low.at
  %ready.high.at = getelementptr i64, ptr %object, i64 $READY_HIGH
  %ready.high = load i64, ptr %ready.high.at
  %floor = and i64 %low, -$PAGE
  %fresh = icmp eq i64 %ready.high, 0
  %bottom = select i1 %fresh, i64 %floor, i64 %ready.low
  %top = select i1 %fresh, i64 %floor, i64 %ready.high
  %filled = call i64 @fill(ptr %machine, ptr %object, i64 %floor, i64 %bottom)
  %new.top = call i64 @fill(ptr %machine, ptr %object, i64 %top, i64 %high)
  %new.bottom = call i64 @llvm.smin.i64(i64 %floor, i64 %bottom)
  store i64 %new.bottom, ptr %ready.low.at
  store i64 %new.top, ptr %ready.high.at
  ret void
}

; Copies the pattern into both sides' pages from `low` up to `high`, and returns where it stopped.
define internal i64 @fill(ptr %machine, ptr %object, i64 %low, i64 %high) nounwind {
entry:
  %memory.at = getelementptr i64, ptr %machine, i64 $MEMORY
  %memory = load ptr, ptr %memory.at
  %data.at = getelementptr i64, ptr %object, i64 $DATA
  %data = load ptr, ptr %data.at
  %shadow.at = getelementptr i64, ptr %object, i64 $SHADOW
  %shadow = load ptr, ptr %shadow.at
  %phase.at = getelementptr i64, ptr %object, i64 $PHASE
  %phase = load i64, ptr %phase.at
  br label %test
test:
  %address = phi i64 [ %low, %entry ], [ %next, %copy ]
  %more = icmp slt i64 %address, %high
  br i1 %more, label %copy, label %done
copy:
  %number = udiv i64 %address, $PAGE
  %turned = add i64 %number, %phase
  %page = urem i64 %turned, $PAGES
  %data.page = getelementptr [$PAGE x i8], ptr %data, i64 %page
  %shadow.page = getelementptr [$PAGE x i8], ptr %shadow, i64 %page
  %to.0 = getelementptr i8, ptr %memory, i64 %address
  %to.1 = getelementptr i8, ptr %to.0, i64 $ARENA
  %to.2 = getelementptr i8, ptr %to.1, i64 $ARENA
  %to.3 = getelementptr i8, ptr %to.2, i64 $ARENA
  call void @llvm.memcpy.p0.p0.i64(ptr %to.0, ptr %data.page, i64 $PAGE, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to.1, ptr %shadow.page, i64 $PAGE, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to.2, ptr %data.page, i64 $PAGE, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to.3, ptr %shadow.page, i64 $PAGE, i1 false)
  %next = add i64 %address, $PAGE
  br label %test
done:
  ret i64 %address
}

; Whether the target's memory fails to refine the source's in one of the first `count` objects.
define i32 @differs(ptr %machine, i64 %count) nounwind {
entry:
  %memory.at = getelementptr i64, ptr %machine, i64 $MEMORY
  %memory = load ptr, ptr %memory.at
  %objects = getelementptr i64, ptr %machine, i64 $OBJECTS
  br label %each
each:
  %left = phi i64 [ %count, %entry ], [ %number, %look ], [ %number, %test ]
  %none = icmp eq i64 %left, 0
  br i1 %none, label %same, label %look
look:
  %number = sub i64 %left, 1
  %object = getelementptr [$OBJECT_WORDS x i64], ptr %objects, i64 %number
  %low.at = getelementptr i64, ptr %object, i64 $READY_LOW
  %low = load i64, ptr %low.at
  %high.at = getelementptr i64, ptr %object, i64 $READY_HIGH
  %high = load i64, ptr %high.at
  %written.at = getelementptr i64, ptr %object, i64 $WRITTEN
  %written = load i64, ptr %written.at
  %changed = trunc i64 %written to i1
  br i1 %changed, label %test, label %each
test:
  %address = phi i64 [ %low, %look ], [ %next, %compare ]
  %more = icmp slt i64 %address, %high
  br i1 %more, label %compare, label %each
compare:
  %at.0 = getelementptr i8, ptr %memory, i64 %address
  %at.1 = getelementptr i8, ptr %at.0, i64 $ARENA
  %at.2 = getelementptr i8, ptr %at.1, i64 $ARENA
  %at.3 = getelementptr i8, ptr %at.2, i64 $ARENA
  %source = load <32 x i8>, ptr %at.0, align 1
  %source.shadow = load <32 x i8>, ptr %at.1, align 1
  %target = load <32 x i8>, ptr %at.2, align 1
  %target.shadow = load <32 x i8>, ptr %at.3, align 1
  %defined = icmp sge <32 x i8> %source.shadow, zeroinitializer
  %poison = icmp slt <32 x i8> %target.shadow, zeroinitializer
  %other = icmp ne <32 x i8> %source, %target
  %worse = or <32 x i1> %poison, %other
  %wrong = and <32 x i1> %defined, %worse
  %any = call i1 @llvm.vector.reduce.or.v32i1(<32 x i1> %wrong)
  %next = add i64 %address, 32
  br i1 %any, label %different, label %test
same:
  ret i32 0
different:
  ret i32 1
}

; Runs from `pc` until a handler stops, and returns its status.
define i32 @resume(ptr %pc, ptr %frame, ptr %machine, ptr %memory) nounwind {
  %fuel.at = getelementptr i64, ptr %machine, i64 $FUEL
  %fuel = load i64, ptr %fuel.at
  %handler = load ptr, ptr %pc
  %status = call i32 %handler(ptr %pc, ptr %frame, ptr %machine, ptr %memory, i64 %fuel)
  ret i32 %status
}
