;; A module that is no component.
(module
  (import "wasi_snapshot_preview1" "clock_time_get" (func (param i32 i64 i32) (result i32)))
  (func (export "render") (param i32) (result i32) (i32.const 0))
  (func (export "finish_update") (result i32) (i32.const 0)))
