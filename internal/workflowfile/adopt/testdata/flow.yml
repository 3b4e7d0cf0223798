on: {schedule: [{cron: 17 3 * * *}]}
jobs: {soak: {name: Épreuve, runs-on: ubuntu-latest, steps: [{run: ./soak}]},
  notify: {needs: [soak], if: always(), runs-on: ubuntu-latest, steps: [{run: ./notify}]}}
